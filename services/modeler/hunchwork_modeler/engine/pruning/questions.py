"""Questions that only add noise."""

import numpy as np
from scipy.special import ndtri

from hunchwork_modeler.engine.arrays import Indices, Mask
from hunchwork_modeler.engine.pruning.audit import Audit, improvement, threshold

# A question gets a fair trial before it can go.
FEWEST_ANSWERS_TO_PRUNE = 30
# A question with this much of a link to the outcome, in standard errors, is spared.
HINT = 1.5
# The chance that a useless question is spared for seeming to matter in a curve or a combination.
FALSE_HINT = 0.1
# One useless question costs too little to lose it over. Together they must lower the loss by this share.
LEAST_IMPROVEMENT = 0.05

NOISY = (
    "It shows no link to the outcome, alone or with another question, and predictions are better without it."
)


def noisy_questions(audit: Audit, removable: Mask) -> Indices:
    """The questions whose removal lowers the error significantly, and together by enough to matter."""
    questions, errors = audit.errors_without_each_question()
    _, t = improvement(audit.errors, errors)
    noisy = questions[removable[questions] & (t > threshold(len(audit.labels), len(questions)))]
    if noisy.size:
        noisy = np.setdiff1d(noisy, _hinting(audit, np.isin(audit.design.question, noisy)))
    if not noisy.size:
        return noisy
    rest = audit.restricted(slice(None), np.flatnonzero(~np.isin(audit.design.question, noisy)))
    return noisy if improvement(audit.errors, rest.errors)[0] > LEAST_IMPROVEMENT else noisy[:0]


def _hinting(audit: Audit, suspects: Mask) -> Indices:
    """Those of the suspect columns' questions that a straight-line audit might wrong.

    One of two good twins adds nothing beyond the other, but has its own link to the outcome. A curve or
    a combination shows in a column's product with itself or with another.
    """
    Z = audit.design.matrix
    own, labels, errors = Z[:, suspects], audit.labels - audit.labels.mean(), audit.errors[:, None]
    alone = np.abs(labels @ own) > HINT * labels.std() * np.linalg.norm(own, axis=0)
    products, variances = (own * errors).T @ Z, ((own * errors) ** 2).T @ Z**2
    combined = (products**2 > ndtri(FALSE_HINT / (2 * Z.shape[1])) ** 2 * variances).any(axis=1)
    return np.unique(audit.design.question[suspects][alone | combined])
