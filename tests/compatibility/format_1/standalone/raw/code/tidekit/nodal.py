"""The slow swing of the lunar constituents over 18.61 years."""

from math import cos, radians, sin

from tidekit.constituents import Constituent

# Mean factor, its swing, and the swing of the phase in degrees.
TERMS = {
    "M2": (1.0, -0.037, -2.1),
    "N2": (1.0, -0.037, -2.1),
    "K1": (1.006, 0.115, -8.9),
    "O1": (1.009, 0.187, 10.8),
}


def node_longitude(hours: float) -> float:
    """The longitude of the Moon's ascending node in degrees, `hours` after noon on 2000-01-01."""
    return (125.04 - 0.0529539 * hours / 24) % 360


def nodal_correction(constituent: Constituent, hours: float) -> tuple[float, float]:
    """The factor for the amplitude and the shift of the phase.

    Implements "Correcting Tide Predictions for the Lunar Nodal Cycle" (doi:10.5555/tides.3).
    """
    mean, swing, shift = TERMS.get(constituent.name, (1.0, 0.0, 0.0))
    node = radians(node_longitude(hours))
    return mean + swing * cos(node), shift * sin(node)
