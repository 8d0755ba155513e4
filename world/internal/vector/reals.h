#pragma once

enum { TB_NO_KERNEL, TB_ADD, TB_SUBTRACT, TB_MULTIPLY, TB_DIVIDE, TB_LESSER, TB_GREATER };

// This sets out to a op b.
void tb_combine_reals(int op, double *out, const double *a, const double *b, long long count);

// This sets out to x, x + a * b or x - a * b, with -0.0 as 0.0. It is true if one may be NaN.
int tb_store_reals(int op, double *out, const double *x, const double *a, const double *b, long long count);
