package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.internal.database.Address;
import io.github.poolguard.internal.probe.ServerView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The findings about one pool's settings, which stand until a setting or the server's reading changes. */
public final class SettingsReview {

    private record Circumstances(
            String name,
            ServerView server,
            int size,
            Address address,
            Map<String, Long> settings,
            @Nullable Map<String, Long> atStart,
            boolean shouldFollowBootProperties) {}

    private final Map<String, Long> chosen;
    private @Nullable Map<String, Long> atStart;
    private @Nullable Circumstances reviewed;
    private List<Finding> findings = List.of();

    /** Creates a review of the settings that were asked for. */
    public SettingsReview(Map<String, Long> chosen) {
        this.chosen = chosen;
    }

    public boolean hasSeenStart() {
        return atStart != null;
    }

    /** Notes the settings that Hikari started with, since later changes are the application's own. */
    public void poolStarted(Map<String, Long> settings) {
        atStart = settings;
    }

    public List<Finding> findings(PoolFacts facts, boolean shouldFollowBootProperties) {
        Circumstances now = new Circumstances(
                facts.name(),
                facts.server(),
                facts.size(),
                facts.address(),
                facts.settings(),
                atStart,
                shouldFollowBootProperties);
        if (!now.equals(reviewed)) {
            findings = new ArrayList<>(PoolAdvice.find(facts));
            if (atStart != null) {
                SettingIgnored.rewritten(facts.name(), chosen, atStart).ifPresent(findings::add);
                if (shouldFollowBootProperties) {
                    SettingIgnored.unbound(facts.name(), facts.application(), atStart)
                            .ifPresent(findings::add);
                }
            }
            reviewed = now;
        }
        return findings;
    }
}
