def cast(x, dtype):
    return x.to(dtype)
