repo:
  namespace: heddle
  api: v2.0
