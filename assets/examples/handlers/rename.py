#!/usr/bin/env python3
"""Replaces words in the page's text when asked for "OLD -> NEW".

    htmlclay wire serve page.htmlclay -- python3 rename.py
"""

import html
import json
import os
import re
import sys
from pathlib import Path

MARKUP = r"<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<[^>]*>"

request = json.load(sys.stdin.buffer)
said = (request.get("payload") or {}).get("said") or request.get("text", "")
old, arrow, new = (html.escape(part.strip(), quote=False) for part in said.partition("->"))
if not (old and arrow):
    sys.exit("say what to replace, as in: Monday -> Tuesday")

# Python holds back what it prints to a pipe unless it is told to flush.
print("Searching the page", flush=True)
file = Path(os.environ["HTMLCLAY_WIRE_FILE"])
pieces = re.split(f"({MARKUP})", file.read_bytes().decode(), flags=re.DOTALL | re.IGNORECASE)
count = sum(text.count(old) for text in pieces[::2])
pieces[::2] = [text.replace(old, new) for text in pieces[::2]]
if count:
    file.write_bytes("".join(pieces).encode())

print(json.dumps({"redpen": 1, "reply": f"Replaced {count} of them."}))
