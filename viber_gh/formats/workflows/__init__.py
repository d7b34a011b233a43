"""The GitHub Actions workflows that run viber-gh: `setup` writes them, and `doctor` checks them."""
