package io.github.poolguard.internal.diagnosis;

import io.github.poolguard.Finding;
import io.github.poolguard.Severity;
import io.github.poolguard.internal.support.SafeText;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of {@code poolguard.ignore}: an id, alone or with a pool or a method. Immutable. */
public final class AcceptedFindings {

    /** Bounds the sentence. */
    private static final int MOST_SHOWN = 20;

    /** The target is empty for all findings of the id. */
    private record Entry(String typed, String id, String target) {

        static Entry of(String typed) {
            String[] parts = typed.split(":", 2);
            return new Entry(
                    typed.strip(),
                    parts[0].strip().toLowerCase(Locale.ROOT).replace('_', '-'),
                    parts.length < 2 ? "" : plain(parts[1]));
        }

        boolean isOfAKnownKind() {
            return Arrays.stream(FindingKind.values()).anyMatch(kind -> kind.id.equals(id));
        }
    }

    private final Map<String, List<Entry>> byId;

    public AcceptedFindings(List<String> typed) {
        this.byId = typed.stream()
                .filter(entry -> !entry.isBlank())
                .map(Entry::of)
                .collect(Collectors.groupingBy(Entry::id, TreeMap::new, Collectors.toList()));
    }

    /** A culprit may be pasted whole, and its line does not count. */
    private static String plain(String name) {
        return name.split("\\(", 2)[0].strip().replace('$', '.').toLowerCase(Locale.ROOT);
    }

    /**
     * Marks a finding that is accepted, and lowers it to INFO.
     *
     * @param incidentCause the id of what is causing an incident in its pool, which keeps its severity
     */
    public Finding mark(Finding finding, @Nullable String incidentCause) {
        if (finding.accepted() != null || !accepts(finding)) {
            return finding;
        }
        return FindingBuilder.accepted(
                finding, finding.id().equals(incidentCause) ? finding.severity() : Severity.INFO);
    }

    private boolean accepts(Finding finding) {
        List<Entry> entries = byId.getOrDefault(finding.id(), List.of());
        String pool = finding.pool();
        if (entries.stream()
                .anyMatch(entry -> entry.target.isEmpty() || (pool != null && entry.target.equals(plain(pool))))) {
            return true;
        }
        // One finding stands for all code with that fault, and code that was accepted must not hide the rest.
        Stream<?> others =
                finding.evidence().get("otherSites") instanceof List<?> sites ? sites.stream() : Stream.empty();
        return !entries.isEmpty()
                && Stream.concat(Stream.of(finding.culprit()), others)
                        .map(site -> "." + plain(String.valueOf(site)))
                        .allMatch(method -> entries.stream()
                                .anyMatch(entry -> entry.target.contains(".") && method.endsWith("." + entry.target)));
    }

    /** Reports the entries that can never match: no such id, or a target that is neither a pool nor a method. */
    public Optional<Finding> mistakes(List<String> pools) {
        List<String> wrong = byId.values().stream()
                .flatMap(List::stream)
                .filter(entry -> !entry.isOfAKnownKind()
                        || !(entry.target.isEmpty()
                                || entry.target.contains(".")
                                || pools.stream().anyMatch(pool -> plain(pool).equals(entry.target))))
                .limit(MOST_SHOWN)
                .map(entry -> Arrays.stream(entry.typed.split(":", 2))
                        .map(SafeText::label)
                        .collect(Collectors.joining(":")))
                .toList();
        return wrong.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new FindingBuilder(FindingKind.SETTING_IGNORED, Severity.WARNING)
                                .evidence("entries", wrong)
                                .say(
                                        "poolguard.ignore has " + String.join(", ", wrong)
                                                + ", which matches no finding id or pool; check the spelling.",
                                        "Write each entry as id, id:pool or id:com.acme.Class.method, with the id as the finding shows it."));
    }
}
