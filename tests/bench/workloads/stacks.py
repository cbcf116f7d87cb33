# Calls, containers, JSON, regular expressions and a sort that calls back.
import json
import re


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


rows = [{"id": i, "name": f"row {i * 7919 % 10007}"} for i in range(60000)]
for _ in range(4):
    rows = sorted(json.loads(json.dumps(rows)), key=lambda row: row["name"])
    digits = sum(len(re.sub(r"\D", "", row["name"])) > 0 for row in rows)
print(fib(30), digits)
