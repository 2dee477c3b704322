"""Maps losses to heights from 0 to 1, stretching the low end so that valley floors show."""

from typing import NamedTuple

import numpy as np

from descent_lab.surfaces.arrays import Floats

LINEAR = 1e-6


class Relief(NamedTuple):
    low: float
    high: float
    stretch: float
    """Large is logarithmic, near zero is linear."""

    @classmethod
    def fitted(cls, f: Floats, median_height: float, lowest: float = np.inf) -> "Relief":
        """Stretch until half of the view lies above `median_height`. Poles are cut off."""
        f = f[np.isfinite(f)]
        if not f.size:
            return cls(0, 1, LINEAR)
        least, low, tenth, median, ninth, high, most = np.quantile(
            f, [0, 0.01, 0.1, 0.5, 0.9, 0.99, 1]
        )
        bulk = ninth - tenth
        least = min(least, lowest)
        low = least if low - least <= 3 * bulk or least == lowest else low
        high = most if most - high <= 3 * (high - low) else high
        if not high - low > 1e-14 * abs(low) + 1e-300:
            return cls(low - max(abs(low), 1), low + max(abs(low), 1), LINEAR)
        stretches = np.logspace(-2, 8, 41)
        heights = np.log1p(stretches * (median - low) / (high - low)) / np.log1p(stretches)
        stretch = stretches[np.argmin(abs(heights - median_height))]
        # A surface that is as much hill as hollow is best left as it is.
        return cls(low, high, LINEAR if (median - low) / (high - low) > 0.42 else stretch)

    @property
    def is_warped(self) -> bool:
        return bool(self.stretch > LINEAR)

    @property
    def unwarped(self) -> "Relief":
        return self._replace(stretch=LINEAR)

    def height(self, f: Floats) -> Floats:
        """Below the range it goes on in a straight line."""
        with np.errstate(all="ignore"):
            share = self.stretch * (f - self.low) / (self.high - self.low)
            return np.where(share < 0, share, np.log1p(share)) / float(np.log1p(self.stretch))

    def loss(self, height: Floats) -> Floats:
        share: Floats = np.expm1(height * np.log1p(self.stretch)) / self.stretch
        return self.low + share * (self.high - self.low)
