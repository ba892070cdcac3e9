"""How often diagnose flags each case of the clinic, names its cause, and flags its repair."""

import course_lib as cl
from course_lib import clinic

SEEDS = range(200)


def main():
    print(f"{f'of {len(SEEDS)} seeds':20} flagged  named  repair flagged")
    for name, case in clinic.CASES.items():
        found = [cl.diagnose(case.run(seed)) for seed in SEEDS]
        flagged = sum(not f.ok for f in found)
        named = sum(not f.ok and f.cause == case.cause for f in found)
        alarms = sum(not cl.diagnose(case.repaired(seed)).ok for seed in SEEDS)
        print(f"{name:20} {flagged:7} {named:6} {alarms:15}", flush=True)
