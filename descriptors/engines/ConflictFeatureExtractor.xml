<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.conflicts.ConflictFeatureExtractor</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ConflictFeatureExtractor</name>
    <description>Computes indicator features from conflicts, evasions, restatements and choices.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.meaning"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ConflictFeatures</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
