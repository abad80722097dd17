def squeeze(x, dim=None):
    return x.squeeze() if dim is None else x.squeeze(dim)
