"""The functions that phrases.yml names."""


def fill_cart(page, count, product):
    answer = page.request.post("/api/cart", data={"product": product, "count": int(count)})
    assert answer.ok
