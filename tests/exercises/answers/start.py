import numpy as np

VALID = {
    "share-above": [
        lambda x, t: np.mean(x > t),
        lambda x, t: len([v for v in x if v > t]) / len(x),
    ],
}
MISTAKES = {
    "share-above": [
        (lambda x, t: x > t, "return an array"),
        (lambda x, t: np.sum(x > t), "count"),
        (lambda x, t: 100 * np.mean(x > t), "percentage"),
        (lambda x, t: np.mean(x < t), "below"),
        (lambda x, t: np.mean(x >= t), "equals the limit"),
        (lambda x, t: x[x > t].mean(), "mask itself"),
        (lambda x, t: 0.375, "expected 0.4 and got 0.375"),
    ],
}
