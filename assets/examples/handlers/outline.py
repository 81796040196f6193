#!/usr/bin/env python3
"""Streams the page's outline into the page, as Markdown. It changes nothing.

    htmlclay wire serve page.htmlclay --protocol=text -- python3 outline.py
"""

import os
import sys
from html.parser import HTMLParser
from pathlib import Path

LEVELS = {f"h{level}": level for level in range(1, 7)}


class Outline(HTMLParser):
    heading = None
    depth = -1

    def handle_starttag(self, tag, attrs):
        if tag in LEVELS:
            self.heading = ""

    def handle_data(self, data):
        if self.heading is not None:
            self.heading += data

    def handle_endtag(self, tag):
        if tag in LEVELS and self.heading is not None:
            self.depth = min(LEVELS[tag] - 1, self.depth + 1)
            # Each flush is in the page a moment later.
            print("  " * self.depth + "-", *self.heading.split(), flush=True)
            self.heading = None


sys.stdout.reconfigure(encoding="utf-8")
print("**Outline**\n", flush=True)
Outline().feed(Path(os.environ["HTMLCLAY_WIRE_FILE"]).read_text(encoding="utf-8"))
