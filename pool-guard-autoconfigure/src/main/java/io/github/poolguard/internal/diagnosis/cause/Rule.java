package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.FindingKind;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * One possible cause, and what must have been ruled out before it is looked for.
 *
 * @param find is also given the cause that the present queue was last put down to
 * @param ruledOutBy earlier rules whose finding would make this one's evidence misleading
 * @param lastResort whether it is asked only if no earlier finding explains the shortage
 */
record Rule(
        BiFunction<PoolFacts, Optional<FindingKind>, Optional<Finding>> find,
        List<Rule> ruledOutBy,
        boolean lastResort) {

    static Rule of(Function<PoolFacts, Optional<Finding>> find) {
        return givenEarlierCause((facts, earlier) -> find.apply(facts));
    }

    static Rule givenEarlierCause(BiFunction<PoolFacts, Optional<FindingKind>, Optional<Finding>> find) {
        return new Rule(find, List.of(), false);
    }

    Rule unless(Rule... earlier) {
        return new Rule(find, List.of(earlier), lastResort);
    }

    Rule asLastResort() {
        return new Rule(find, ruledOutBy, true);
    }
}
