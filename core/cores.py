"""What this machine's CPU offers."""

import torch
from joblib import cpu_count


def usable_cores() -> int:
    """The container's CPU limit, or torch's thread count (as OMP_NUM_THREADS sets it) if lower."""
    return min(cpu_count(), torch.get_num_threads())


def cpu_has_bfloat16() -> bool:
    """Whether it multiplies in bf16 natively, which is then about three times as fast as fp32."""
    cpu = torch.cpu.get_capabilities()
    return bool(cpu.get("avx512_bf16") or cpu.get("amx_bf16"))
