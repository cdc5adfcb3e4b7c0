"""Where the network runs, and in which number format."""

from dataclasses import dataclass

import torch


@dataclass(frozen=True)
class Hardware:
    device: str = "cpu"
    dtype: torch.dtype = torch.float32

    @classmethod
    def best(cls) -> "Hardware":
        """CUDA if present, and bfloat16 only if native: emulated, it is slower than float32."""
        if torch.cuda.is_available():
            device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            able = torch.cpu.get_capabilities()
            device, native = "cpu", able.get("avx512_bf16") or able.get("amx_bf16")
        return cls(device, torch.bfloat16 if native else torch.float32)

    @property
    def bins_per_pass(self) -> int:
        """Enough bins to fill a graphics card, or few enough to stay in a processor's cache."""
        return 2**18 if self.device == "cuda" else 2**12
