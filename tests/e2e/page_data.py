"""Reads the data of an HTML page, as its script does."""

import json
import re


def read_page(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html, re.S)[1])


def listed_cases(data):
    cases = {}
    for rows in data["cases"]:
        id = ""
        for _, n_head, n_tail, middle, status, cell, _, kinds, *_ in rows:
            id = id[:n_head] + middle + id[len(id) - n_tail:]
            cases[id] = {"status": data["statuses"][status], "kinds": data["phrases"][kinds], "cell": cell}
    return cases
