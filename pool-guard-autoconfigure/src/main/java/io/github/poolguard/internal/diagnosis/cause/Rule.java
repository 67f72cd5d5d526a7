package io.github.poolguard.internal.diagnosis.cause;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.diagnosis.PoolFacts;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * One entry in the diagnostician's list.
 *
 * @param ruledOutBy it is not asked if one of these has found something, or has failed and so might have
 * @param lastResort it is asked only if nothing found so far explains the risk, and nothing has failed
 */
record Rule(Function<PoolFacts, Optional<Finding>> find, List<Rule> ruledOutBy, boolean lastResort) {

    static Rule of(Function<PoolFacts, Optional<Finding>> find) {
        return new Rule(find, List.of(), false);
    }

    Rule unless(Rule... earlier) {
        return new Rule(find, List.of(earlier), lastResort);
    }

    Rule asLastResort() {
        return new Rule(find, ruledOutBy, true);
    }
}
