package sluice.groth16.synthesis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import sluice.groth16.field.Fr;
import sluice.groth16.shape.Rows;
import sluice.groth16.shape.Shape;
import sluice.groth16.shape.Template;
import sluice.groth16.shape.Witness;

class SynthesisTest {
    /** Each copy publishes the number that its bits spell, and multiplies it by a header variable of its own. */
    private record Products(long seed, int copies, int width) implements Circuit {
        @Override
        public Body header(ConstraintSystem cs) {
            SplittableRandom random = new SplittableRandom(seed);
            long[] values = random.longs(copies).toArray();
            Fr[] factors = new Fr[copies];
            int[] variables = new int[copies];
            for (int i = 0; i < copies; i++) {
                factors[i] = Fr.random(random);
                variables[i] = cs.scalar(factors[i]);
            }
            spell(cs, random.nextLong());
            return new Body() {
                @Override
                public int copies() {
                    return copies;
                }

                @Override
                public int[] imports(int copy) {
                    return new int[] {variables[copy]};
                }

                @Override
                public void synthesize(ConstraintSystem cs, int copy) {
                    int product = cs.scalars(
                            number(values[copy]).multiply(factors[copy]).toWords());
                    int input = spell(cs, values[copy]);
                    cs.constrain(rows -> rows.product(Sum.of(input), Sum.of(variables[copy]), Sum.of(product)));
                }
            };
        }

        private int spell(ConstraintSystem cs, long value) {
            int first = cs.bits(value, width);
            int input = cs.input(number(value));
            cs.constrain(rows -> {
                Sum sum = Sum.zero();
                for (int i = 0; i < width; i++) {
                    sum.plus(Fr.of(2).pow(i), first + i);
                }
                rows.equal(sum, Sum.of(input));
            });
            return input;
        }

        private Fr number(long value) {
            Fr number = Fr.ZERO;
            for (int i = width - 1; i >= 0; i--) {
                number = number.add(number).add(Fr.of(value >>> i & 1));
            }
            return number;
        }
    }

    @Test
    void witnessesAreRightWhereverCopiesMeetInABitmapWord() {
        try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
            for (int width = 0; width <= Long.SIZE; width++) {
                Circuit circuit = new Products(width, 1 + width * 7 % 40, width);
                Shape shape = ShapeRecorder.record(circuit);
                Witness alone = write(circuit, 0, Runnable::run, () -> {});
                Witness shared = write(circuit, -1, pool, () -> {});

                assertThat(alone.layout()).isEqualTo(shape.witnessLayout());
                assertThat(Rows.firstUnsatisfied(shape, alone)).isEmpty();
                assertThat(shared.bytes().mismatch(alone.bytes())).isEqualTo(-1);
            }
        }
    }

    @Test
    void bytesAfterTheWitnessAreLeftAlone() {
        Circuit circuit = new Products(1, 3, 9);
        Floorplan plan = Floorplan.of(circuit);
        MemorySegment target = buffer(plan.layout().bytes() + Long.BYTES, -1);
        plan.write(circuit, target, Runnable::run, () -> {});
        assertThat(target.get(ValueLayout.JAVA_LONG_UNALIGNED, plan.layout().bytes()))
                .isEqualTo(-1);
    }

    @Test
    void theBodyIsRecordedOnce() {
        Shape shape = ShapeRecorder.record(new Products(1, 30, 5));
        assertThat(shape.placements()).hasSize(31);
        assertThat(shape.templates()).hasSize(2);
    }

    @Test
    void termsOfOneVariableAreMergedAndDroppedIfTheyCancel() {
        Shape shape = ShapeRecorder.record(cs -> {
            int x = cs.scalar(Fr.ONE);
            int y = cs.scalar(Fr.ONE);
            cs.constrain(rows ->
                    rows.equal(Sum.of(x).plus(y).plus(x).minus(y), Sum.zero().plus(Fr.ZERO)));
            return Circuit.Body.NONE;
        });
        Template template = shape.templates().getFirst();
        assertThat(template.a().variables()).containsExactly(template.firstAux());
        assertThat(shape.coefficients().get(template.a().coefficients()[0])).isEqualTo(Fr.of(2));
        assertThat(template.c().terms()).isZero();
    }

    @Test
    void aBodyMustImportTheHeaderVariablesThatItNames() {
        Circuit circuit = header -> {
            int outer = header.scalar(Fr.ONE);
            return twice((cs, _) -> cs.constrain(rows -> rows.equal(Sum.of(outer), Sum.one())));
        };
        assertThatThrownBy(() -> ShapeRecorder.record(circuit)).hasMessageContaining("does not import");
    }

    @Test
    void copiesThatDifferInSizeAreCaught() {
        Circuit circuit = _ -> twice((cs, copy) -> cs.bits(0, 5 - copy));
        assertThatThrownBy(() -> write(circuit, 0, Runnable::run, () -> {})).hasMessageContaining("ends at");
    }

    @Test
    void aCheckpointThatThrowsStopsTheWork() {
        AtomicInteger calls = new AtomicInteger();
        Runnable checkpoint = () -> {
            if (calls.incrementAndGet() == 3) {
                throw new CancellationException();
            }
        };
        assertThatThrownBy(() -> write(new Products(1, 30, 5), 0, Runnable::run, checkpoint))
                .isInstanceOf(CancellationException.class);
        assertThat(calls).hasValue(3);
    }

    @Test
    void theCallerFinishesAloneWhenNoHelperComes() {
        Circuit circuit = new Products(1, 10, 33);
        Shape shape = ShapeRecorder.record(circuit);
        Executor full = _ -> {
            throw new RejectedExecutionException();
        };
        assertThat(Rows.firstUnsatisfied(shape, write(circuit, -1, full, () -> {})))
                .isEmpty();

        List<Runnable> late = new ArrayList<>();
        Witness witness = write(circuit, -1, late::add, () -> {});
        assertThat(Rows.firstUnsatisfied(shape, witness)).isEmpty();
        witness.bytes().fill((byte) 0);
        late.forEach(Runnable::run);
        assertThat(witness.bytes().toArray(ValueLayout.JAVA_BYTE)).containsOnly(0);
    }

    private static Circuit.Body twice(BiConsumer<ConstraintSystem, Integer> body) {
        return new Circuit.Body() {
            @Override
            public int copies() {
                return 2;
            }

            @Override
            public void synthesize(ConstraintSystem cs, int copy) {
                body.accept(cs, copy);
            }
        };
    }

    private static Witness write(Circuit circuit, int staleByte, Executor helpers, Runnable checkpoint) {
        Floorplan plan = Floorplan.of(circuit);
        return plan.write(circuit, buffer(plan.layout().bytes(), staleByte), helpers, checkpoint);
    }

    private static MemorySegment buffer(long bytes, int staleByte) {
        return MemorySegment.ofArray(new byte[(int) bytes]).fill((byte) staleByte);
    }
}
