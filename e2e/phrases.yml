# This project's own steps. They come before the built-in ones.
put {count} of {product} in the cart:
  - Click "Add to cart" in the row of {product} {count} times
  - The page says "Added {product} to the cart."

the cart holds {count} of {product}:
  python: shop_steps.fill_cart
