#pragma once

#include "core/tflite/micro/kernels/steps.h"

// The parts of the reference matrix and recurrent kernels that tuned kernels have too.
namespace stowage::micro {

inline constexpr ParsedOptions fullyConnectedOptions{{5, 16, 16}, {1, intSize, intSize}};
inline constexpr ParsedOptions batchMatMulOptions = flagOptions(3);
inline constexpr ParsedOptions svdfOptions{{8, 12, 12}, intSize};
inline constexpr ParsedOptions lstmOptions = intOptions(4);

void keepFullyConnectedScales(KernelCall& call);

void keepBatchMatMulScales(KernelCall& call);
// The kernel multiplies rows by rows, so it keeps a transposed copy of each operand that is laid out otherwise.
void keepTransposedOperands(KernelCall& call);

inline constexpr Operand lstmCellState = in(19);
void checkLstm(KernelCall& call);
// Requests buffers that are each as large as the cell state.
void requestLstmScratch(KernelCall& call, int buffers);

}  // namespace stowage::micro
