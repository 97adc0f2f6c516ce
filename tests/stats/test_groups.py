import numpy as np
import pytest

from rocwidget.stats.groups import group_sums


@pytest.mark.parametrize("groups", [[0, 0, 1, 2, 2], [0, 1, 0, 2, 1], [0, 0, 2, 2, 2], [1, 1, 1, 2, 2], [0] * 5])
def test_groups_are_summed_whether_or_not_their_rows_stand_together(groups):
    values, groups = np.arange(10.0).reshape(2, 5), np.array(groups)
    expected = [[row[groups == group].sum() for group in range(groups.max() + 1)] for row in values]
    assert group_sums(values, groups).tolist() == expected
