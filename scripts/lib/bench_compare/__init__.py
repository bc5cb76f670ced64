"""The code of scripts/bench-compare.

`results` reads the JSON, `revisions` builds and runs two commits, `judge` compares, and `text` and `page` report.
"""
