<?xml version="1.0" encoding="UTF-8"?>
<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <name>origin</name>
  <description>The provenance of the annotations of a CAS.</description>
  <types>
    <typeDescription>
      <name>cas_pipeline.type.Provenance</name>
      <description>The author of each annotation of a CAS. Read it with cas_pipeline.cas.read_provenance.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>steps</name>
          <description>The format version, and the compressed table of the authors with their layers.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>hashes</name>
          <description>For each author, the fingerprints of its annotations.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>staleLayers</name>
          <description>The layers with stale annotations, each as view/type, separated by semicolons.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
    <typeDescription>
      <name>cas_pipeline.type.LayerOrigin</name>
      <description>Provenance format 1: the author of a whole layer. A pipeline run converts it to Provenance.</description>
      <supertypeName>uima.cas.TOP</supertypeName>
      <features>
        <featureDescription>
          <name>viewName</name>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>layer</name>
          <description>The name of a type, or of a feature as type:feature.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>author</name>
          <description>person, tool or engine.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>engine</name>
          <description>The class of the engine that wrote it.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>settings</name>
          <description>A checksum of that engine's code, parameters and resources.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>inputs</name>
          <description>The layers that the engine read, each as view/layer, separated by semicolons.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>inputDigest</name>
          <description>A checksum of those layers.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>contentDigest</name>
          <description>A checksum of this layer's spans and plain values.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
        <featureDescription>
          <name>linkDigest</name>
          <description>A checksum of what this layer refers to.</description>
          <rangeTypeName>uima.cas.String</rangeTypeName>
        </featureDescription>
      </features>
    </typeDescription>
  </types>
</typeSystemDescription>
