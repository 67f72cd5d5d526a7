package io.github.poolguard.internal.support;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Orders things by how often they occur. */
public final class Ranking {

    private Ranking() {}

    public static <K> @Nullable K largest(Map<K, Double> amounts) {
        return amounts.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    /** Returns the distinct elements, commonest first, and in order of appearance among equals. */
    public static <T> List<T> byCount(Stream<T> elements) {
        Map<T, Integer> counts = new LinkedHashMap<>();
        elements.forEach(element -> counts.merge(element, 1, Integer::sum));
        return counts.entrySet().stream()
                .sorted(Map.Entry.<T, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Returns the first of the elements that have the commonest key. There must be one. */
    public static <T> T typical(List<T> elements, Function<T, Object> key) {
        Object commonest = byCount(elements.stream().map(key)).get(0);
        return elements.stream()
                .filter(element -> key.apply(element).equals(commonest))
                .findFirst()
                .orElseThrow();
    }
}
