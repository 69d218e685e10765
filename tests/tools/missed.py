"""missed.py SOURCE_DIRECTORY GCOVR_JSON: lists what the tests missed, and judges the totals."""

import json
import sys
from operator import itemgetter
from pathlib import Path

BRANCH_MARK = 98


def main(top: Path, report: Path) -> bool:
    lines = lines_run = branches = branches_taken = 0
    for file in sorted(json.loads(report.read_text())["files"], key=itemgetter("file")):
        source = (top / file["file"]).read_text().splitlines()
        for line in file["lines"]:
            if line.get("gcovr/noncode"):
                continue
            taken = [branch["count"] > 0 for branch in line["branches"]]
            lines += 1
            lines_run += line["count"] > 0
            branches += len(taken)
            branches_taken += sum(taken)
            if not line["count"] or not all(taken):
                what = f"{sum(taken)} of {len(taken)} branches" if line["count"] else "never run"
                number = line["line_number"]
                print(f"{file['file']}:{number}: {what}: {source[number - 1].strip()}")
    if not branches:
        sys.exit("coverage: nothing was measured")
    print(f"lines:    {lines_run} of {lines} (all are needed)")
    print(f"branches: {branches_taken} of {branches}, {100 * branches_taken / branches:.2f}%"
          f" ({BRANCH_MARK}% are needed)")
    return lines_run == lines and 100 * branches_taken >= BRANCH_MARK * branches


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]), Path(sys.argv[2])) else 1)
