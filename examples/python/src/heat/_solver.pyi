import numpy as np
from numpy.typing import NDArray

def diffuse(field: NDArray[np.float64], time: float) -> NDArray[np.float64]: ...
