package io.github.poolguard.internal.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StackBudgetTest {

    private static final int SECONDS = 100;

    @ParameterizedTest
    @CsvSource({
        "10, false, 10, 10",
        "20, false, 20, 10",
        "5000, false, 20, 10",
        "300, true, 300, 300",
        "5000, true, 400, 400"
    })
    void takesAndCountsStacksAtTheirRatesWithWeightsThatAddUp(
            int borrowsPerSecond, boolean pressed, double taken, double counted) {
        StackBudget budget = new StackBudget();
        Random random = new Random(1);
        List<BorrowStack> stacks = new ArrayList<>();
        for (int tick = -50; tick < 10 * SECONDS; tick++) {
            for (int i = 0; i < borrowsPerSecond / 10; i++) {
                BorrowStack stack = budget.take(random.nextFloat());
                if (stack != null && tick >= 0) {
                    stacks.add(stack);
                }
            }
            budget.refill(borrowsPerSecond / 10.0, 0.1, pressed);
        }
        assertThat((double) stacks.size() / SECONDS).isCloseTo(taken, withinPercentage(10));
        assertThat((double) stacks.stream().filter(stack -> stack.weight > 0).count() / SECONDS)
                .isCloseTo(counted, withinPercentage(10));
        assertThat(stacks.stream().mapToDouble(stack -> stack.weight).sum() / SECONDS)
                .isCloseTo(borrowsPerSecond, withinPercentage(10));
    }
}
