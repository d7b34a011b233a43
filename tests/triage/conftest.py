import pytest

from tests.standin.developer import Developer

CODE = {
    "shop/__init__.py": "",
    "shop/cart.py": '''\
from shop import tax


class Cart:
    def add(self, item):
        self.items.append(item)

    def total_price(self):
        """Sum the prices and round once."""
        return round(sum(item.price for item in self.items), 2) + tax.vat_for(self)
''',
    "shop/tax.py": """\
RATES = {"de": 19}


def vat_for(cart):
    if cart.country not in RATES:
        raise ValueError("no tax rate is known for this country")
    return RATES[cart.country]
""",
    "shop/mail.py": "def send_receipt(order):\n    smtp.deliver(order.address, render_receipt(order))\n",
    "shop/stock.py": (
        '# 库存不足时拒绝下单\ndef reserve(item):\n    raise OutOfStock("库存数量不足，无法预留商品")\n'
    ),
    "shop/login.py": (
        "# パスワードの有効期限を確認する\ndef check_password(user):\n    return user.expires > now()\n"
    ),
    **{
        f"shop/page_{name}.py": f"def show_{name}(request):\n    return render('{name}')\n"
        for name in "abcdefgh"
    },
    "tests/test_tax.py": (
        "from shop.tax import vat_for\n\n\ndef test_vat():\n    assert vat_for(GERMAN) == 19\n"
    ),
    "README.md": "# Shop\n\nTeh shop.\n",
    ".github/CODEOWNERS": "* @acme/all\r\n/shop/ta*.py @mira @acme/finance # money\r\n/* @nobody\r\n",
}
TRACE = """\
Checkout crashes for Swiss customers

It happens in 2.1.

```
Traceback (most recent call last):
  File "/srv/app/shop/cart.py", line 10, in total_price
  File "/srv/app/shop/tax.py", line 6, in vat_for
ValueError: no tax rate is known for this country
```
"""


@pytest.fixture
def mira(github, shop, tmp_path):
    """A maintainer in a clone of the shop."""
    developer = Developer(github, tmp_path / "mira", "mira").clone(shop)
    developer.git("symbolic-ref", "HEAD", "refs/heads/main")
    developer.commit("Start")
    developer.commit("Build the shop for @acme/all, fixes #1", CODE)
    developer.push()
    return developer


def triage(developer, text, *arguments, **options):
    return developer.run("triage", "--text", "-", "--json", *arguments, stdin=text, **options).json


def paths(report):
    return [file["path"] for file in report["files"]]
