"""The dashboard's noise band and its forecast, against the engine: `python -m benchmarks.dashboard`."""

import numpy as np

from hunchwork_gateway.pages.dashboard.chance import noise_ceiling
from tests.dashboard.trials import forecasts, skill_on_noise

NOISE_TABLES, STUDIES = 100, 100
CROWDS = {
    "3 links among 20": [0.45, 0.35, 0.3] + [0.0] * 17,
    "a long tail of 20": list(0.5 / np.arange(1, 21) ** 0.7),
    "20 of noise": [0.0] * 20,
}


def main() -> None:
    print("questions | people | named | held after the people asked for | after a third of them")
    for name, links in CROWDS.items():
        for people in (40, 120):
            held = np.array([each for seed in range(STUDIES) for each in forecasts(seed, people, links)])
            shares = [f"{share:.0%}" for share in held.mean(axis=0)] if held.size else []
            print(name, people, len(held), *shares, sep=" | ", flush=True)
    print("people | questions | ceiling | 95th percentile on noise | share above the ceiling")
    for people, questions in ((12, 5), (30, 2), (64, 57), (200, 12)):
        skills = np.array([skill_on_noise(seed, people, questions) for seed in range(NOISE_TABLES)])
        ceiling = noise_ceiling(people)
        figures = f"{ceiling:.3f} | {np.percentile(skills, 95):.3f} | {np.mean(skills > ceiling):.0%}"
        print(people, questions, figures, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
