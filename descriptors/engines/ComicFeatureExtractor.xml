<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.comic.ComicFeatureExtractor</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ComicFeatureExtractor</name>
    <description>Computes the 13 features of Meurers et al. (2011), table 3, for each selected target.

Shares range from 0 to 1, over the units that the aligner has compared. A share of zero units is 0.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.alignment"/>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.focus"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.Keyword</type>
          <type>cas_pipeline.type.Target</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <type>cas_pipeline.type.TokenAlignment</type>
          <type>cas_pipeline.type.ChunkAlignment</type>
          <type>cas_pipeline.type.TripleAlignment</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.ComicFeatures</type>
        </outputs>
        <inputSofas>
          <sofaName>target</sofaName>
        </inputSofas>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
