package io.github.poolguard.autoconfigure;

import io.github.poolguard.Finding;
import java.util.List;
import java.util.stream.Collectors;

/** Stops start-up under {@code poolguard.budget.on-exceeded=fail}. */
@SuppressWarnings("serial")
final class BudgetExceededException extends RuntimeException {

    private final String fix;

    BudgetExceededException(List<Finding> exceeded) {
        super(exceeded.stream().map(Finding::summary).collect(Collectors.joining("\n")));
        this.fix = exceeded.get(0).fix();
    }

    String fix() {
        return fix;
    }
}
