package io.github.poolguard.autoconfigure;

import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Binds {@code poolguard.enabled}, so that a mistyped value fails instead of silently turning Pool Guard off. */
final class OnEnabledCondition extends SpringBootCondition {

    @Override
    public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
        boolean enabled = TypedProperties.flag(context.getEnvironment(), "poolguard.enabled", true);
        return new ConditionOutcome(enabled, "poolguard.enabled is " + enabled);
    }
}
