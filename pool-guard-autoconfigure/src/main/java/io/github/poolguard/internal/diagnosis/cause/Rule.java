package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One entry in the diagnostician's list.
 *
 * @param ruledOutBy it is not asked if one of these has found something, or has failed and so might have
 * @param lastResort it is asked only if nothing found so far explains the risk, and nothing has failed
 * @param after whether it is asked, given the cause of the incident so far
 */
record Rule(
        Function<PoolFacts, Optional<Finding>> find,
        List<Rule> ruledOutBy,
        boolean lastResort,
        Predicate<Optional<FindingKind>> after) {

    static Rule of(Function<PoolFacts, Optional<Finding>> find) {
        return new Rule(find, List.of(), false, any -> true);
    }

    Rule unless(Rule... earlier) {
        return new Rule(find, List.of(earlier), lastResort, after);
    }

    Rule asLastResort() {
        return new Rule(find, ruledOutBy, true, after);
    }

    /** For a rule whose evidence would only be the result of this cause. */
    Rule unlessAfter(FindingKind cause) {
        return new Rule(find, ruledOutBy, lastResort, Predicate.not(Optional.of(cause)::equals));
    }

    /** For a rule that shows that this cause goes on, but could not have proved it. */
    Rule onlyAfter(FindingKind cause) {
        return new Rule(find, ruledOutBy, lastResort, Optional.of(cause)::equals);
    }
}
