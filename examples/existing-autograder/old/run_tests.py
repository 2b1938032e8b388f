"""An autograder written for Gradescope itself. Only its two paths have changed."""
import json
import subprocess

SOURCE = "leap.c"  # was /autograder/submission/leap.c
RESULTS = "results.json"  # was /autograder/results/results.json
CASES = [(2024, "leap", 2), (2023, "common", 2), (1900, "common", 3), (2000, "leap", 3)]


def grade(year, expected, points):
    try:
        output = subprocess.run(["./leap"], input=f"{year}\n", capture_output=True, text=True, timeout=5).stdout.strip()
    except (OSError, ValueError, subprocess.TimeoutExpired):
        output = "no answer"
    return {
        "name": f"the year {year}",
        "score": points if output == expected else 0,
        "max_score": points,
        "output": f"Expected {expected}, got {output}.",
    }


subprocess.run(["gcc", SOURCE, "-o", "leap"], check=False)
with open(RESULTS, "w") as results:
    json.dump({"tests": [grade(*case) for case in CASES]}, results)
