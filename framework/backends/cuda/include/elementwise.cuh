// The kernel that applies a scalar function. Each thread takes WIDTH neighbours.
#pragma once
#include "access.cuh"

// Where a thread's elements lie in each array, and how many of them there are.
template <int ARRAYS> struct Span {
    Offsets<ARRAYS> offsets;
    Offsets<ARRAYS> steps;
    Index valid;
};

template <class T, int WIDTH> struct Values {
    Computed<T> items[WIDTH];
    template <class Span> void close(const Span&) {}
};

template <int WIDTH, class T> Values<T, WIDTH> repeated(Computed<T> value) {
    Values<T, WIDTH> values;
    for (auto& item : values.items) item = value;
    return values;
}

// The kinds of operand. `open` gives a thread its values.

template <class T> struct Given : Plain<T> {
    template <int WIDTH, class Span> auto open(const Span&) const {
        return repeated<WIDTH, T>(this->value());
    }
};

template <class T> struct Immediate {
    Word bits;
    template <int WIDTH, class Span> auto open(const Span&) const {
        return repeated<WIDTH, T>(Computed<T>(bit_cast<T>(bits)));
    }
};

template <class T, int ARRAY, Access ACCESS> struct Input {
    const T* data;
    template <int WIDTH, class Span> auto open(const Span& span) const {
        auto pack = load<WIDTH, ACCESS>(data + span.offsets[ARRAY], span.valid, span.steps[ARRAY]);
        Values<T, WIDTH> values;
#pragma unroll
        for (int i = 0; i < WIDTH; i++) values.items[i] = Computed<T>(pack[i]);
        return values;
    }
};

template <class T, int ARRAY, Access ACCESS> struct Output {
    T* data;

    template <int WIDTH> struct Results {
        T* data;
        Computed<T> items[WIDTH];

        template <class U> void set(int i, U x) { items[i] = Computed<T>(convert<T>(x)); }
        template <class Span> void close(const Span& span) {
            Pack<T, WIDTH> pack;
#pragma unroll
            for (int i = 0; i < WIDTH; i++) pack[i] = convert<T>(items[i]);
            store<ACCESS>(data + span.offsets[ARRAY], pack, span.valid, span.steps[ARRAY]);
        }
    };

    template <int WIDTH, class Span> auto open(const Span&) const { return Results<WIDTH>{data}; }
};

// The function returns the first operand's value, or has it among its parameters.
template <class Function, int WIDTH, class Span, class First, class... Others>
void apply(const Span& span, First first, Others... others) {
#pragma unroll
    for (int i = 0; i < WIDTH; i++) {
        if constexpr (Function::returns) first.set(i, Function::on(others.items[i]...));
        else Function::on(others.items[i]..., first.items[i]);
    }
    (first.close(span), ..., others.close(span));
}

// The operands are the inputs and then the outputs. A template must name the last one first.
template <class Function, int RANK, int ARRAYS, int WIDTH, class Last, class... Others>
__global__ void elementwise(Others... others, Last last, Index count, Walk<RANK, ARRAYS> walk) {
    Index first = thread_index() * WIDTH;
    if (first >= count) return;
    // Only a single row may end within a thread's elements.
    Span<ARRAYS> span{walk.at(first), {}, RANK == 1 && WIDTH > 1 ? count - first : WIDTH};
#pragma unroll
    for (int array = 0; array < ARRAYS; array++) span.steps.of[array] = walk.strides[RANK - 1][array];
    apply<Function, WIDTH>(span, last.template open<WIDTH>(span), others.template open<WIDTH>(span)...);
}
