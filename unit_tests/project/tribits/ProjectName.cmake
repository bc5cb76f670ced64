set(PROJECT_NAME Suite)
