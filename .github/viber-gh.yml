version: 1
triage:
  on-open: true
  labels: [bug, enhancement, question]
feedback:
  verify: scripts/test
  status: true
e2e:
  base-url: http://127.0.0.1:8642
  launch: python3 e2e/app/shop.py
  throwaway-passwords: [SHOP_PASSWORD]
