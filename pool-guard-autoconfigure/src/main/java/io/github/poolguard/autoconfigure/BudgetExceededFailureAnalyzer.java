package io.github.poolguard.autoconfigure;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows the sum that does not fit, instead of a stack trace. */
final class BudgetExceededFailureAnalyzer extends AbstractFailureAnalyzer<BudgetExceededException> {

    @Override
    protected FailureAnalysis analyze(Throwable failure, BudgetExceededException cause) {
        return new FailureAnalysis(
                "The connection pools do not fit the database server:\n\n" + cause.getMessage(),
                cause.fix() + "\n\nTo start regardless, set poolguard.budget.on-exceeded=warn.",
                cause);
    }
}
