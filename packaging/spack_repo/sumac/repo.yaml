repo:
  namespace: sumac
  api: v2.0
