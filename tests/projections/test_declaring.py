"""What mypy cannot check of a declaration is checked as it is made."""

import pytest

from domain.grail.actions import Scout
from projections.engine.mechanics import Mechanic, by_team


@pytest.mark.parametrize(
    "parts", [{"seen": by_team("fuond")}, {"seen": by_team(), "gm_decides": ("fuond",)}]
)
def test_a_misspelt_field_stops_the_program_from_starting(parts):
    with pytest.raises(TypeError, match="Scout has no field 'fuond'"):
        Mechanic().declare(Scout, example={}, **parts)
