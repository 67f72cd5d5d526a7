package io.github.poolguard.report;

import io.github.poolguard.diagnosis.ServerSight;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pool, as the budget sees it.
 *
 * @param server the address that it connects to
 */
record Member(
        String name,
        String server,
        int size,
        ServerSight sight,
        @Nullable String propertyPrefix) {

    static ServerSight newest(List<Member> members) {
        return members.stream()
                .map(Member::sight)
                .max(Comparator.comparingLong(ServerSight::readAt).thenComparingLong(ServerSight::triedAt))
                .orElseThrow();
    }

    static int size(List<Member> members) {
        return (int) Math.min(
                Integer.MAX_VALUE, members.stream().mapToLong(Member::size).sum());
    }

    static List<String> names(List<Member> members) {
        return members.stream().map(Member::name).toList();
    }

    /** All that a setting may call these pools or their server by. */
    static List<String> aliases(List<Member> members) {
        return members.stream()
                .flatMap(member -> Stream.of(member.server(), member.name()))
                .toList();
    }

    static <K> Map<K, List<Member>> group(List<Member> members, Function<Member, K> key) {
        return members.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }
}
