"""The ops under the name that PyTorch's users expect: `F.relu` is `fw.relu`."""

from framework.api.functional import *
