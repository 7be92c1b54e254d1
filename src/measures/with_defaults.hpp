// A measure from its definition, for the catalog and for the layers below it.
#pragma once

#include "measures/definition.hpp"

namespace nodekin {

// The measures that `auto` builds on. It lies below the catalog, and so cannot look them up.
namespace measures {
Definition ch2();
Definition cn();
Definition cosine();
Definition ra();
}  // namespace measures

/// With its default parameters. `definition` must outlive it.
inline Measure with_defaults(const Definition& definition) {
  Measure measure{&definition, {}, definition.info.name};
  for (const Parameter& parameter : definition.info.parameters) {
    measure.settings.values[parameter.name] = parameter.default_value;
  }
  return measure;
}

}  // namespace nodekin
