pay for the cart:
  - Click "Pay"
