"""Print a list of pairs that none of the corpus's lists has: two classes of one category."""

import argparse
import csv
import random
import sys
from pathlib import Path

CATEGORIES = ("furniture", "lamp", "cutlery", "teaset")


def rows_of(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=40)
    options = parser.parse_args()
    corpus, chance = options.corpus.resolve(), random.Random(options.seed)
    models = [row for row in rows_of(corpus / "catalogue.csv") if row["category"] in CATEGORIES]
    lists = (rows_of(corpus / f"{name}.csv") for name in ("showcase", "matching", "random"))
    used = {(row["exemplar"], row["target"]) for rows in lists for row in rows}
    writer = csv.writer(sys.stdout)
    writer.writerow(["id", "category", "class", "exemplar", "target", "artist"])
    for number in range(1, options.count + 1):
        target = chance.choice(models)
        exemplar = chance.choice(
            [
                row
                for row in models
                if row["category"] == target["category"] and row["class"] != target["class"]
                if (row["file"], target["file"]) not in used
            ]
        )
        used.add((exemplar["file"], target["file"]))
        files = corpus / exemplar["file"], corpus / target["file"]
        writer.writerow([f"f{number:02}", target["category"], target["class"], *files, ""])


if __name__ == "__main__":
    main()
