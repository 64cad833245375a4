"""The transport problem, solved exactly by LEMON's network simplex."""

import numpy as np
from pylmcf import Graph

from ..arrays import Floats

# The solver counts in 64-bit integers, so ties cannot make it cycle. This many steps keep
# nearly all of a float's precision, and leave it room to add up the costs along a path.
STEPS = 2**50


def least_costs(costs: Floats, supplies: Floats, demands: Floats) -> Floats:
    """What it costs at least to move each row of `supplies` to that row of `demands`.

    `costs` has the shape (problems, supplies, demands), and none is negative. Each row sums to 1.
    """
    problems, sources, sinks = costs.shape
    starts, ends = np.divmod(np.arange(sources * sinks, dtype=np.int64), sinks)
    ends += sources
    capacities = np.full(len(starts), 2 * STEPS, np.int64)
    amounts = np.rint(np.hstack([supplies, -demands]) * STEPS).astype(np.int64)
    # The two sides must still be equal after rounding.
    amounts[np.arange(problems), supplies.argmax(axis=1)] -= amounts.sum(axis=1)
    scales = STEPS / costs.max(axis=(1, 2)).clip(1e-30)

    totals = np.empty(problems)
    for i, prices in enumerate(costs.reshape(problems, len(starts))):
        # A graph that is used again starts from its last solution, which is slower here.
        graph = Graph(sources + sinks, starts, ends)
        graph.set_node_supply(amounts[i])
        graph.set_edge_capacities(capacities)
        graph.set_edge_costs((prices * scales[i]).astype(np.int64))
        graph.solve()
        totals[i] = prices @ graph.result()  # Its own `total_cost` would overflow.
    return totals / STEPS
