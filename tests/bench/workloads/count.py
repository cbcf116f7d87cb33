# Calls, dictionaries, strings and a sort, for the Python interpreter.
import json
import re


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


for _ in range(3):
    table = {str(i): [i, i * 2.5, "x" * (i % 10)] for i in range(60000)}
    text = json.dumps(table)
    ordered = sorted(json.loads(text), key=lambda key: key[::-1])
    result = fib(28), len(re.findall(r"\d+", text)), len(ordered)
print(*result)
