"""The regression from audio to lists."""

import numpy as np

from beetsplug.soundalike.model import regression

from support.arrays import lists_of


def test_the_axes_keep_the_inner_products_of_a_plain_ridge_regression():
    rng = np.random.default_rng(0)
    sound, features = rng.normal(size=(60, 7)), rng.normal(size=(60, 4))
    lists = lists_of(np.split(rng.permutation(60), [5, 20, 30]))
    axes = regression.ListRegression({"sound": sound, "features": features}).axes(lists)

    inputs = np.hstack([sound, features])
    inputs -= inputs.mean(axis=0)
    scaled = inputs * np.repeat([1, regression.FEATURE_LENGTH / np.sqrt(4)], [7, 4])
    targets = np.array([np.isin(range(60), rows) / np.sqrt(len(rows)) for rows in lists.each()]).T
    gram = scaled.T @ scaled + regression.RIDGE * np.eye(11)
    expected, found = scaled @ np.linalg.solve(gram, scaled.T @ targets), inputs @ axes
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-6)
