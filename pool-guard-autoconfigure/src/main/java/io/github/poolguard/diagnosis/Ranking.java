package io.github.poolguard.diagnosis;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Orders things by how often they occur. */
final class Ranking {

    private Ranking() {}

    /** Returns the distinct elements, commonest first, and in order of appearance among equals. */
    static <T> List<T> byCount(Stream<T> elements) {
        Map<T, Integer> counts = new LinkedHashMap<>();
        elements.forEach(element -> counts.merge(element, 1, Integer::sum));
        return counts.entrySet().stream()
                .sorted(Map.Entry.<T, Integer>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }
}
